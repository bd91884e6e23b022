toolbox code-search where do we retry uploads
toolbox code-search Client.Do --glob '*.go'
toolbox code-search session cookies --path ../other-project
toolbox code-index
