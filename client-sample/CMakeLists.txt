add_subdirectory(cpp)
if(BAIZE_INSPECTOR)
  add_subdirectory(web)
endif()
