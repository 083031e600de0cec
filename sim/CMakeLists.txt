target_sources(libbillow PRIVATE error.c)
