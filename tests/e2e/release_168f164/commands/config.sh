toolbox tools
toolbox extract-pdf --help
toolbox permissions pdf
toolbox word-count --input '{"path": "README.md"}' --json
