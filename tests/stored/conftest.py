collect_ignore_glob = ["schema-*"]  # data, which the plugin would run as results
