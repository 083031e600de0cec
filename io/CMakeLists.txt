target_sources(libbillow PRIVATE start.c)
add_subdirectory(geometry)
add_subdirectory(script)
add_subdirectory(output)
