target_sources(libbillow PRIVATE bloom.c camera.c inspect.c lighting.c passes.c props.c renderer.c sheets.c smoke.c)
