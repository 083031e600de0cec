include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(lib ${CMAKE_INSTALL_LIBDIR})
set(data ${CMAKE_INSTALL_DATADIR})

# ---- Libraries ----

# One object, in which only the API is still global.
find_program(GNU_LINKER ld.bfd REQUIRED)
add_custom_command(OUTPUT billow.o ${PROJECT_BINARY_DIR}/libbillow.a DEPENDS libbillow
  COMMAND ${GNU_LINKER} -r -d --force-group-allocation --whole-archive $<TARGET_FILE:libbillow> -o billow.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=bw_* billow.o
  COMMAND ${CMAKE_COMMAND} -E rm -f ${PROJECT_BINARY_DIR}/libbillow.a
  COMMAND ${CMAKE_AR} rcs ${PROJECT_BINARY_DIR}/libbillow.a billow.o
  VERBATIM)

# Adds to `needs` the files and flags that a target links, so that users need not find each package again.
function(list_needs target)
  get_target_property(file ${target} IMPORTED_LOCATION)
  get_target_property(items ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM items REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  foreach(item ${file} ${items})
    if(TARGET ${item})
      list_needs(${item})
    elseif(item MATCHES "^[-/]")
      list(APPEND needs ${item})
    elseif(item MATCHES "^[a-z]+$")
      list(APPEND needs -l${item})
    endif()
  endforeach()
  set(needs ${needs} PARENT_SCOPE)
endfunction()
find_package(OpenMP REQUIRED COMPONENTS C)
list_needs(libbillow)
if(CMAKE_CUDA_COMPILER_LOADED)
  list(APPEND needs -lstdc++)
endif()
list(REMOVE_DUPLICATES needs)

# CMake would pad the build's run path with empty entries, which make the loader search the current folder.
set(same_run_path BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

add_library(shared SHARED billow.o)
target_link_libraries(shared PRIVATE ${needs})
target_link_options(shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(shared PROPERTIES OUTPUT_NAME billow EXPORT_NAME billow LINKER_LANGUAGE C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH "$ORIGIN;$ORIGIN/billow" ${same_run_path})

add_library(static INTERFACE)
target_link_libraries(static INTERFACE $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${lib}/libbillow.a> ${needs}
  $<INSTALL_INTERFACE:-Wl,-rpath,$<INSTALL_PREFIX>/${lib}/billow>)

install(TARGETS shared static EXPORT billow INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_BINARY_DIR}/libbillow.a TYPE LIB)
install(DIRECTORY ../include/ TYPE INCLUDE)
install(EXPORT billow NAMESPACE Billow:: FILE BillowConfig.cmake DESTINATION ${lib}/cmake/Billow)
write_basic_package_version_file(BillowConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/BillowConfigVersion.cmake DESTINATION ${lib}/cmake/Billow)

list(JOIN needs " " needs)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(billow.pc.in billow.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/billow.pc DESTINATION ${lib}/pkgconfig)

# ---- Programs ----

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program billow billow-view)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}/billow ${same_run_path})
    install(TARGETS ${program})
  endif()
endforeach()
if(TARGET billow-vdb)
  install(TARGETS billow-vdb DESTINATION ${lib}/billow)
endif()

# ---- Help. The manual page and the annotations come from the program's own tables. ----

add_executable(annotate annotate.c)
set_target_properties(annotate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(annotate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(annotate PRIVATE libbillow PkgConfig::LUA)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/billow.lua COMMAND annotate > ${PROJECT_BINARY_DIR}/billow.lua DEPENDS annotate)
add_custom_command(OUTPUT billow.1 DEPENDS billow manual.sh
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:billow> > billow.1)
add_custom_target(help_files ALL DEPENDS ${PROJECT_BINARY_DIR}/billow.lua billow.1)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/billow.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME billow)
install(FILES ${PROJECT_BINARY_DIR}/billow.lua DESTINATION ${data}/billow/annotations)
install(DIRECTORY ../scenes ../examples DESTINATION ${data}/billow PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC PATTERN *.py EXCLUDE)

# ---- Packages ----

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Billow authors")
set(CPACK_PACKAGE_DESCRIPTION "Simulates and renders a Lua scene as pictures, flipbooks, VDB caches or NumPy fields.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libvulkan1, libegl1, libgl1, fonts-roboto-unhinted")
include(CPack)
