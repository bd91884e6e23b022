toolbox --notes ~/notes recall when is the boiler serviced
toolbox recall '"rate limit"' --tag work --since 2025-03
toolbox read-note Boiler --section Warranty
toolbox get-entity Ana
toolbox who-works-on billing
toolbox list-decisions queues --status accepted
toolbox find-supersedes ADR-12
toolbox traverse-links Billing --depth 2 --direction in
toolbox recall-history roof
toolbox recall-stats
