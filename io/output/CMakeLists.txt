pkg_check_modules(OUTPUT REQUIRED IMPORTED_TARGET GLOBAL jansson libdeflate)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

target_sources(libbillow PRIVATE exporter.c folder.c formats.c ledger.c manifest.c npy.c png.c queue.c)
target_include_directories(libbillow SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(libbillow PRIVATE PkgConfig::OUTPUT)
