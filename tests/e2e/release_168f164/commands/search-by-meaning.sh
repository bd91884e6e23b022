toolbox doctor
toolbox recall-stats
toolbox code-index
