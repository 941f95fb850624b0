add_test(NAME run_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME chart COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/chart_test.py)
add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
