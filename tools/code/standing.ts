/** Code that is seldom what a search is for: how a path shows it, how a query asks for it, and its share of a score. */
const LESSER: [path: RegExp, asked: RegExp, share: number][] = [
  [
    /(^|\/)(tests?|__tests__|specs?|e2e|testdata|fixtures?|__fixtures__|(__)?mocks?(__)?|__snapshots__|benchmarks?|bench)\/|(^|\/)(test_[^/]*|conftest\.py|tests?\.\w+|mock_[^/]*)$|[._-](test|spec|bench|mock|test-d)\.\w+$|[a-z](Tests?|Spec)\.\w+$/,
    /\b(tests|tested|test (for|of|that|cases?)|specs|fixtures?|mocks?|benchmarks?)\b/,
    0.4,
  ],
  [
    /(^|\/)(vendor|_?vendored|_vendor|third[_-]?party|extern|Pods|site-packages)\//,
    /\b(vendor(ed)?|third party)\b/,
    0.4,
  ],
  [
    /(^|\/)(_?examples?|samples?|demos?|docs?_src|playground)\/|\.stories\.\w+$/,
    /\b(examples?|samples?|demos?|stories)\b/,
    0.55,
  ],
  [
    /\.(md|mdx|rst|txt|adoc)$|(^|\/)(docs?\/|LICENSE|CHANGE)/,
    /\b(docs?|documentation|readme|guide|changelog|licen[sc]e)\b/,
    0.55,
  ],
  [
    /\.(json|jsonl|csv|tsv|xml|ya?ml|toml|html|po|snap)$/,
    /\b(json|csv|xml|ya?ml|toml|html|config\w*|settings?|workflows?|ci|templates?)\b/,
    0.7,
  ],
  [
    /(^|\/)(_?compat|legacy|deprecated)[/.]|(^|[/.])(d|types|typings|interfaces)\.[cm]?ts$|\.pyi$/,
    /\b(compat\w*|legacy|deprecated|types?|interfaces?|declarations?)\b/,
    0.75,
  ],
];
const GENERATED =
  /(^|\/)(dist|generated|__generated__|gen)\/|[._](pb|pb2|pb2_grpc|gen|generated|g)\.\w+$|(^|\/)zz_generated/;
const GENERATED_SHARE = 0.4;
const ASKED_SHARE = 1.5;

/** What a file's score is multiplied by. `path` starts at the folder searched, and `query` is in lower-case words. */
export function standingOf(path: string, isGenerated: boolean, query: string): number {
  const generated: typeof LESSER[number] = [
    isGenerated ? /./ : GENERATED,
    /^generated\b|\bgenerated (code|files?|stubs?|types)\b/,
    GENERATED_SHARE,
  ];
  const kinds = [...LESSER, generated].filter(([paths]) => paths.test(path));
  // The words that ask for the other kinds, such as "json" or "types", are as often the topic itself.
  const shares = kinds.map(([, asked, share]) => !asked.test(query) ? share : share < 0.5 ? ASKED_SHARE : 1);
  return shares.length ? Math.min(...shares) : 1;
}
