toolbox task-add Move uploads to S3 --package api --priority high
toolbox task-add Delete the old disk --depends-on 1
toolbox task-update 1 --status doing --note "The bucket is made"
toolbox task-list
toolbox learn-pattern "ECONNREFUSED 127.0.0.1:5432 in the tests" "Start Postgres first" --auto-fix "make db"
toolbox find-patterns "Error: connect ECONNREFUSED 127.0.0.1:5432"
toolbox forget-pattern 1
toolbox context export memory.json
toolbox context import memory.json
