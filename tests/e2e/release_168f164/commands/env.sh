toolbox env-check --check
toolbox env-list api
toolbox env-diff api apps/api/.env.example
