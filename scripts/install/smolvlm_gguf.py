"""Converts SmolVLM's safetensors to the two GGUF files that Ollama imports: a Llama model and its image projector.

Usage: smolvlm_gguf.py SOURCE_FOLDER TARGET_FOLDER
"""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  numpy cannot load bfloat16 without it.
import numpy
from safetensors import safe_open

IMAGE_PREFIXES = ("model.vision_model.", "model.connector.")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


@contextmanager
def gguf_file(path, architecture):
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    yield writer
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_weights(writer, name_map, source_name, values):
    """Matrices are stored in 16 bits. llama.cpp needs all other weights in 32."""
    name = name_map.get_name(source_name, try_suffixes=(".weight", ".bias"))
    is_matrix = values.ndim == 2 and "position_embedding" not in source_name
    writer.add_tensor(name, values.astype(numpy.float16) if is_matrix else values)


def interleave_rotary_pairs(matrix, head_size):
    """Transformers rotates row i of a head with row i + head_size / 2; llama.cpp rotates neighbouring rows."""
    half = head_size // 2
    order = [head + row + offset for head in range(0, len(matrix), head_size) for row in range(half) for offset in (0, half)]
    return matrix[order]


def add_tokenizer(writer, tokenizer):
    special = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()} | special
    tokens = [by_id[number] for number in range(len(by_id))]
    types = [gguf.TokenType.CONTROL if number in special else gguf.TokenType.NORMAL for number in range(len(tokens))]
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_vocab_size(len(tokens))
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([" ".join(pair) if isinstance(pair, list) else pair for pair in merges])
    writer.add_bos_token_id(tokens.index("<|im_start|>"))
    writer.add_eos_token_id(tokens.index("<end_of_utterance>"))
    writer.add_add_bos_token(False)  # The chat template writes it.


def write_language_model(path, config, tokenizer, weights):
    with gguf_file(path, "llama") as writer:
        for add, key in [
            (writer.add_block_count, "num_hidden_layers"),
            (writer.add_context_length, "max_position_embeddings"),
            (writer.add_embedding_length, "hidden_size"),
            (writer.add_feed_forward_length, "intermediate_size"),
            (writer.add_head_count, "num_attention_heads"),
            (writer.add_head_count_kv, "num_key_value_heads"),
            (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
            (writer.add_rope_dimension_count, "head_dim"),
            (writer.add_rope_freq_base, "rope_theta"),
        ]:
            add(config[key])
        add_tokenizer(writer, tokenizer)
        name_map = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        for name in weights.keys():
            if name.startswith(IMAGE_PREFIXES):
                continue
            values = weights.get_tensor(name).astype(numpy.float32)
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                values = interleave_rotary_pairs(values, config["head_dim"])
            add_weights(writer, name_map, name.replace("model.text_model.", "model."), values)


def write_projector(path, config, preprocessor, weights):
    tower = config["vision_config"]
    with gguf_file(path, "clip") as writer:
        writer.add_type(gguf.GGUFType.MMPROJ)
        writer.add_clip_has_vision_encoder(True)
        writer.add_clip_projector_type("idefics3")
        for add, key in [
            (writer.add_vision_attention_layernorm_eps, "layer_norm_eps"),
            (writer.add_vision_block_count, "num_hidden_layers"),
            (writer.add_vision_embedding_length, "hidden_size"),
            (writer.add_vision_feed_forward_length, "intermediate_size"),
            (writer.add_vision_head_count, "num_attention_heads"),
            (writer.add_vision_image_size, "image_size"),
            (writer.add_vision_patch_size, "patch_size"),
            # One tile for a picture. The model's own setting makes up to 17, which takes minutes on a CPU.
            (writer.add_vision_preproc_image_size, "image_size"),
        ]:
            add(tower[key])
        writer.add_vision_use_gelu(True)
        writer.add_vision_image_mean(preprocessor["image_mean"])
        writer.add_vision_image_std(preprocessor["image_std"])
        writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
        writer.add_vision_projector_scale_factor(config["scale_factor"])
        name_map = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, tower["num_hidden_layers"])
        for name in weights.keys():
            if name.startswith(IMAGE_PREFIXES):
                add_weights(writer, name_map, name, weights.get_tensor(name).astype(numpy.float32))


def main(source, target):
    config = read_json(source / "config.json")
    with safe_open(source / "model.safetensors", framework="numpy") as weights:
        write_language_model(target / "model.gguf", config["text_config"], read_json(source / "tokenizer.json"), weights)
        write_projector(target / "projector.gguf", config, read_json(source / "preprocessor_config.json"), weights)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
