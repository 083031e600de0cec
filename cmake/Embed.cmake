# embed(TARGET SYMBOL FILE) gives the target the file's text as a C string. The build runs this file as a script to do so.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE ${NAME}.c "const char ${NAME}[] = \"${bytes}\";\n")
endif()

function(embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  add_custom_command(OUTPUT ${symbol}.c DEPENDS ${file}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DNAME=${symbol} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${symbol}.c)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
