file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(billow ${sources})
target_link_libraries(billow PRIVATE libbillow)
