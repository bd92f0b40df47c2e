wefft_test(test_routes test_routes.c interpreter.c)
