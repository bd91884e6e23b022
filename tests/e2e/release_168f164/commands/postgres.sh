toolbox pg-schema
toolbox pg-schema videos
toolbox pg-query 'select * from videos where id = $1' --params 1
toolbox pg-explain 'select * from videos order by title' --analyze
toolbox pg-health --check
toolbox pg-execute "update videos set title = 'Intro' where id = 1" --write postgres
