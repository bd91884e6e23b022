toolbox queue-list
toolbox queue-jobs transcode
toolbox queue-job transcode 2
toolbox queue-control transcode retry 2 --write queues
toolbox s3-list media raw/
toolbox s3-get media raw/1.json --range -500
toolbox s3-presign media raw/1.json --expires 15m
toolbox s3-put media docs/readme.md --path README.md --write s3
toolbox docker-ps --all
toolbox docker-inspect worker
toolbox docker-logs worker --since 1h --grep error --around 5
toolbox prom-discover depth
toolbox prom-query 'max(queue_depth)' --start 1h --output depth.png
toolbox prom-status
toolbox grafana-search video
toolbox grafana-dashboard d0
toolbox grafana-query Logs '{app="worker"} |= "error"' --start 2h
toolbox grafana-alerts
toolbox flag-list new-encoder
toolbox flag-evaluate new-encoder user-7 --context plan=beta
toolbox flag-set new-encoder true --write flags
