toolbox service-status nginx
toolbox service-status
toolbox log-tail nginx --since 2h --grep 'timeout|refused'
toolbox backup-status --check
toolbox http-check
toolbox disk-free
toolbox word-count README.md
