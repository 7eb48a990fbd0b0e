# The page's three files become one string, to be split where the data goes.
foreach(kind html css js)
  file(READ page.${kind} page_${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.${kind})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"" @ONLY)

add_rbc_library(RBCReport
  Dot.cpp
  Report.cpp
  Timing.cpp)
target_include_directories(RBCReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
