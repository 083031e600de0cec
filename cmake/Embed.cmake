# cmake -DINPUT=file -DOUTPUT=file.c -DNAME=symbol -P Embed.cmake: the file's text as a C string.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const char ${NAME}[] = {${bytes}0};\n")
