toolbox token ci --toolsets system,pdf --root . --read-only
toolbox token
toolbox token ci --revoke
