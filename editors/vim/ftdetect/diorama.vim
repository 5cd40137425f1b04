autocmd BufNewFile,BufRead *.scn,*.3do setlocal filetype=diorama commentstring=#\ %s
