target_sources(libbillow PRIVATE camera.c inspect.c lighting.c renderer.c sheets.c smoke.c)
