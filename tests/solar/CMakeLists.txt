scaphe_test(sun_position SOURCES test_position.c LIBRARIES scaphe)
scaphe_test(sun_hours SOURCES test_hours.c LIBRARIES scaphe)
