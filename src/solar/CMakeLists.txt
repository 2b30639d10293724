target_sources(scaphe PRIVATE position.c period.c hours.c)
