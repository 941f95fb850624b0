# libbacktrace comes with GCC, in a folder of its own that clang knows only for libraries.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
  OUTPUT_VARIABLE compilers_backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET compilers_backtrace PARENT_PATH gcc_folder)
find_library(ISOGRID_BACKTRACE_LIBRARY backtrace HINTS ${gcc_folder} REQUIRED)
find_file(ISOGRID_BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
file(COPY_FILE ${ISOGRID_BACKTRACE_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/backtrace/backtrace.h ONLY_IF_DIFFERENT)

# Shared, so that all the libraries of a process have one checker.
add_library(isogrid_checker SHARED
  call_paths.cpp checker.cpp handovers.cpp modules.cpp program.cpp regions.cpp shadow.cpp symbols.cpp timelines.cpp
  hooks/accesses.cpp hooks/atomics.cpp hooks/comparisons.cpp hooks/heap.cpp hooks/host_threads.cpp
  hooks/strings.cpp hooks/system_calls.cpp
  host/accesses.cpp host/copied_gaps.cpp host/downloads.cpp host/heap.cpp host/layout.cpp host/threads.cpp
  host/transfers.cpp
  kernel/accesses.cpp kernel/async_copies.cpp kernel/happens_before.cpp kernel/launch_watcher.cpp kernel/memory.cpp
  kernel/race_rules.cpp kernel/spins.cpp kernel/thread_clock.cpp kernel/unwritten.cpp kernel/waits.cpp
  reports/describe.cpp reports/faults.cpp reports/google_test.cpp reports/harmless.cpp reports/options.cpp reports/reporter.cpp
  reports/transfer_faults.cpp reports/verdict.cpp reports/wait_faults.cpp)
# Unoptimised, a Dim3 calls this file's checks.
target_sources(isogrid_checker PRIVATE ../core/extents.cpp)
set_target_properties(isogrid_checker PROPERTIES
  EXPORT_NAME checker_runtime LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${ISOGRID_TOOLKIT}/lib>)
target_include_directories(isogrid_checker PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(isogrid_checker SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
target_compile_features(isogrid_checker PRIVATE cxx_std_20)
target_compile_options(isogrid_checker PRIVATE -fno-semantic-interposition)
target_link_libraries(isogrid_checker PRIVATE ${ISOGRID_BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(isogrid_checker PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:--no-undefined
  LINKER:-Bsymbolic-functions)
isogrid_enable_warnings(isogrid_checker)

# The flags that instrument a file. isogrid-cc takes them from here too.
set(any_compiler -g -fno-plt -fsanitize=thread -fsanitize=alignment -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
  -fno-builtin-memcmp -DISOGRID_CHECK -U_FORTIFY_SOURCE)
# Code that finds __SANITIZE_THREAD__ would call the rest of ThreadSanitizer.
set(for_gcc ${any_compiler} -fsanitize=bounds-strict -fsanitize-coverage=trace-cmp --param=tsan-distinguish-volatile=1
  -U__SANITIZE_THREAD__ -Wno-tsan)
# g++ shows no read of a struct that is passed by value, unless it inlines the call or calls the copy constructor.
set(for_gcc_without_inlining -fno-elide-constructors)
# clang drops the read of `x += 1`, and writes debug information that GCC's libbacktrace cannot follow.
set(for_clang ${any_compiler} -fsanitize=array-bounds -gdwarf-4
  -fsanitize-coverage=func -fsanitize-coverage=trace-pc -fsanitize-coverage=trace-cmp
  -mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-read-before-write)
set_target_properties(isogrid_checker PROPERTIES
  FLAGS_FOR_GCC "${for_gcc};${for_gcc_without_inlining}" FLAGS_FOR_CLANG "${for_clang}")

# Linking isogrid::check has the Emulator's kernels checked.
add_library(isogrid_check INTERFACE)
add_library(isogrid::check ALIAS isogrid_check)
set_target_properties(isogrid_check PROPERTIES EXPORT_NAME check)
target_link_libraries(isogrid_check INTERFACE isogrid isogrid_checker)
foreach(compiler IN ITEMS gcc clang)
  list(APPEND for_${compiler} -include isogrid/check/prelude.h)
  list(JOIN for_${compiler} " " line_for_${compiler})
endforeach()
target_compile_options(isogrid_check INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:SHELL:${line_for_gcc}>" "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:${line_for_clang}>"
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<NOT:$<CONFIG:Release,RelWithDebInfo>>>:${for_gcc_without_inlining}>")
