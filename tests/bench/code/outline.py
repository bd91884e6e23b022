"""Prints the path, name and first line of each function and class under a folder, by Python's own parser."""
import ast
import pathlib
import sys

for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            print(path, node.name, node.lineno, sep="\t")
