pkg_check_modules(OUTPUT REQUIRED IMPORTED_TARGET GLOBAL jansson libdeflate libzstd)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

target_sources(libbillow PRIVATE
  blob.c checkpoint.c exporter.c exr.c flipbook.c folder.c formats.c json.c ledger.c manifest.c names.c npy.c png.c
  queue.c resume.c sweep.c video.c)
target_include_directories(libbillow SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(libbillow PRIVATE PkgConfig::OUTPUT)

find_path(EXR_INCLUDE_DIR tinyexr.h)
find_library(EXR_LIBRARY tinyexr)
if(EXR_INCLUDE_DIR AND EXR_LIBRARY)
  set_property(SOURCE exr.c TARGET_DIRECTORY libbillow PROPERTY COMPILE_DEFINITIONS BW_HAS_EXR)
  target_include_directories(libbillow SYSTEM PRIVATE ${EXR_INCLUDE_DIR})
  target_link_libraries(libbillow PRIVATE ${EXR_LIBRARY})
  message(STATUS "Billow: EXR files on (${EXR_LIBRARY})")
else()
  message(STATUS "Billow: EXR files off (libtinyexr-dev brings them)")
endif()
