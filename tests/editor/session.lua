-- Edits some files in Neovim with `aplan lsp` attached, and exits with 1 if an answer is wrong.
-- It runs in an empty folder, and the variable APLAN names the binary.

local PATIENCE = 120000
local client

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

local function holds(text, part)
  assert(text:find(part, 1, true), text .. " lacks " .. part)
end

local function open(name, lines)
  if lines then vim.fn.writefile(lines, name) end
  vim.cmd("edit " .. vim.fn.fnameescape(name))
  vim.lsp.buf_attach_client(0, client)
end

local function buffer(number)
  return vim.api.nvim_buf_get_lines(number or 0, 0, -1, false)
end

-- Neovim itself turns the cursor into units of UTF-16.
local function ask(method, place, extra)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\V]] .. place, "c") > 0, "no " .. place)
  local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local answer = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, PATIENCE))[client]
  return answer.result, answer.error or answer.err
end

-- The underlined texts, once there are so many.
local function underlined(count)
  vim.wait(PATIENCE, function() return #vim.diagnostic.get(0) == count end, 10)
  return vim.tbl_map(function(found) return buffer()[found.lnum + 1]:sub(found.col + 1, found.end_col) end,
    vim.diagnostic.get(0))
end

local function column(items, key)
  return vim.tbl_map(function(item) return item[key] end, items)
end

local function session()
  vim.o.hidden, vim.o.swapfile = true, false
  client = vim.lsp.start_client({ name = "aplan", cmd = { os.getenv("APLAN"), "lsp" }, root_dir = vim.fn.getcwd() })
  assert(vim.wait(PATIENCE, function() return (vim.lsp.get_client_by_id(client) or {}).initialized end, 10))

  vim.fn.writefile({ "export sort Box = {side: Int, name: String};", "/// The square of a side.",
    "export area := proc(box: Box): Int (box#side ^ 2);" }, "форми 1.apl")
  open("main.apl", { 'import "форми 1.apl" as shapes;',
    'io::write("ran", "😀"); box := shapes::Box{side: 2, name: "é"};',
    'print("😀😀", shapes::area(box), list::lenght([]));' })
  same(underlined(1), { "list::lenght" })
  vim.cmd("%s/lenght/length/")
  same(underlined(0), {})

  local hover = ask("hover", "area").contents.value
  holds(hover, "area: (Box) -> Int")
  holds(hover, "The square of a side.")
  same(column(ask("documentSymbol", "box"), "name"), { "box" })
  same(column(ask("completion", "area"), "label"), { "Box", "area" })
  same(#ask("references", "area", { context = { includeDeclaration = true } }), 2)

  local found = ask("definition", "length")
  holds(vim.fn.readfile(vim.uri_to_fname(found.uri))[found.range.start.line + 1], "export length")

  vim.lsp.util.apply_workspace_edit(ask("rename", "area", { newName = "площа" }), "utf-16")
  same(buffer()[3], 'print("😀😀", shapes::площа(box), list::length([]));')
  holds(buffer(vim.fn.bufnr("форми 1.apl"))[3], "export площа := ")

  vim.fn.append("$", 'if "😀" == box#na')
  same(column(ask("completion", [[box#n\zsa]]), "label"), { "name", "side" })

  open("untidy.apl", { 'x:=f( "😀",1 ) ;' })
  vim.lsp.util.apply_text_edits(ask("formatting", "x", { options = { tabSize = 2, insertSpaces = true } }),
    vim.api.nvim_get_current_buf(), "utf-16")
  same(buffer(), { 'x := f("😀", 1);' })

  open("door.bp", { "attribute open: bool = false;", "/* 😀 */ safety shut: ~opne;" })
  same(underlined(1), { "opne" })
  open("door.smv", { "MODULE main VAR open : boolean;", "/-- 😀 --/ SPEC AG opne" })
  same(underlined(1), { "opne" })
  vim.cmd("%s/opne/open/")
  same(underlined(0), {})

  same(vim.fn.filereadable("ran"), 0)
end

local is_right, why = xpcall(session, debug.traceback)
if not is_right then io.stderr:write(why, "\n") end
vim.cmd(is_right and "qall!" or "cquit 1")
