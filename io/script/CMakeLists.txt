pkg_check_modules(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4)

target_sources(libbillow PRIVATE
  assets.c callbacks.c digest.c keys.c library.c lists.c order.c params.c places.c prelude.c random.c
  read.c sandbox.c schema.c script.c settings.c source.c twins.c values.c)
target_link_libraries(libbillow PRIVATE PkgConfig::LUA)
