kerf_add_tool(kerf KerfDriver)
