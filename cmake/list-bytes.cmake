# cmake -DFROM=FILE -DTO=FILE -P list-bytes.cmake: writes a file's bytes as the initializer of a C++ array.
file(READ ${FROM} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${TO} "${bytes}\n")
