toolbox audit --since 2h
toolbox audit extract_pdf --outcome error --json
