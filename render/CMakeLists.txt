target_sources(libbillow PRIVATE camera.c lighting.c renderer.c)
