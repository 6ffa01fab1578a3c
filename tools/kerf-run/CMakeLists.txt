kerf_add_tool(kerf-run KerfRunner)
