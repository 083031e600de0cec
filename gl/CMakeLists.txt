if(NOT TARGET glad)
  target_sources(libbillow PRIVATE absent.c)
  return()
endif()

add_dependencies(libbillow kernel_texts)
target_compile_options(libbillow PRIVATE $<$<COMPILE_LANGUAGE:C>:--embed-dir=${PROJECT_BINARY_DIR}>)
target_sources(libbillow PRIVATE context.c dispatch.c egl.c source.c)
target_link_libraries(libbillow PRIVATE glad ${CMAKE_DL_LIBS})
