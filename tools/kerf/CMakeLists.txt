kerf_add_tool(kerf KerfCommandLine)
