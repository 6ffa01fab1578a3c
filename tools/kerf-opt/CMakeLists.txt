kerf_add_tool(kerf-opt KerfPasses)
