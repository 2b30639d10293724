target_sources(scaphe PRIVATE tracer.c)
