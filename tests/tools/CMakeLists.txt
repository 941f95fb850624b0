add_test(NAME run_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh)
