std = "min"
max_line_length = 100
max_comment_line_length = false
include_files = { "**/*.lua", "*.rockspec" }
