if(TARGET scaphe)
  target_sources(scaphe PRIVATE position.c period.c)
endif()
