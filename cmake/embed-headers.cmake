# cmake -DFOLDERS=A;B -DNAMES=... -DTO=FILE -P embed-headers.cmake: writes the source that holds the text of
# each file named, which lies in one of the folders. See src/jit/compiler.hpp.
set(entries "")
foreach(name IN LISTS NAMES)
  find_file(file ${name} PATHS ${FOLDERS} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  unset(file)
endforeach()
string(SHA256 digest "${entries}")
file(WRITE ${TO} "#include \"jit/compiler.hpp\"
namespace isogrid::detail {
static constexpr EmbeddedHeader headers[] = {\n${entries}};
std::span<const EmbeddedHeader> embedded_headers() { return headers; }
std::string_view digest_of_embedded_headers() { return \"${digest}\"; }
}\n")
