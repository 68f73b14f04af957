-- Drives `blockhouse lsp` from a real Neovim, set up with the lines of docs/editors.md.
--
-- Usage: BLOCKHOUSE=target/debug/blockhouse nvim --clean --headless -l editors/neovim/check.lua

local repository = vim.fs.normalize(vim.fs.dirname(vim.fs.abspath(arg[0])) .. '/../..')
local suffix, separator = unpack(vim.fn.has('win32') == 1 and { '.exe', ';' } or { '', ':' })
local binary = vim.fs.abspath(vim.env.BLOCKHOUSE or repository .. '/target/debug/blockhouse' .. suffix)
assert(vim.fn.executable(binary) == 1, binary .. ' is missing; build it, or set BLOCKHOUSE')

-- Neovim removes it when it ends.
local scratch = vim.fn.tempname()
vim.fn.mkdir(scratch .. '/bin', 'p')
vim.fn.mkdir(scratch .. '/my round')
assert(vim.uv.fs_copyfile(binary, scratch .. '/bin/blockhouse' .. suffix))
vim.env.PATH = scratch .. '/bin' .. separator .. vim.env.PATH
vim.env.BLOCKHOUSE_CACHE = scratch .. '/cache'
vim.env.XDG_CONFIG_HOME = scratch .. '/config'

local right = {
  '#include <cstdio>',
  'int main() {',
  '    int n, sum = 0;',
  '    if (scanf("%d", &n) != 1) return 1;',
  '    for (int i = 1; i <= n; i++) sum += i; // é😀',
  '    printf("%d\\n", sum);',
  '}',
}
local wrong = vim.deepcopy(right)
wrong[5] = wrong[5]:gsub('<=', '<')
local files = { ['A.cpp'] = wrong, ['A_brute.cpp'] = right, ['A.spec'] = { 'n: 1..9' }, ['A1.in'] = { '4' }, ['A1.ans'] = { '10' } }
for name, lines in pairs(files) do
  vim.fn.writefile(lines, scratch .. '/my round/' .. name)
end

local function wait(what, holds)
  assert(vim.wait(120000, holds, 20), 'gave up waiting for ' .. what)
end

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

local function expect(words)
  wait(words, function()
    return #messages > 0
  end)
  local message = table.remove(messages, 1)
  assert(message:find(words, 1, true), ('wanted %q, got %q'):format(words, message))
  io.stdout:write(message, '\n')
end

-- Presses `keys`, and picks the entry that has `words` from the menu that comes.
local function choose(keys, words)
  local chosen, shown
  vim.ui.select = function(items, options, pick)
    shown = vim.tbl_map(options.format_item, items)
    chosen = vim.iter(items):find(function(item)
      return options.format_item(item):find(words, 1, true)
    end)
    pick(chosen)
  end
  vim.cmd.normal(keys)
  wait('the menu of ' .. keys, function()
    return shown ~= nil
  end)
  assert(chosen, ('no %q in %s'):format(words, vim.inspect(shown)))
end

local manual = table.concat(vim.fn.readfile(repository .. '/docs/editors.md'), '\n')
assert(load((assert(manual:match('```lua\n(.-)```')))))()

vim.cmd.edit(vim.fn.fnameescape(scratch .. '/my round/A.cpp'))
wait('the code lenses', function()
  return #vim.lsp.codelens.get() == 3
end)

choose('gggrx', 'Run')
expect('A.cpp: wrong answer on A1')
assert(vim.diagnostic.get(0)[1].message:find('10   answer', 1, true), vim.inspect(vim.diagnostic.get(0)))

choose('gra', 'Explain')
expect('a repair at line 5')
vim.cmd.normal(']d')
local marked = vim.diagnostic.get(0, { lnum = vim.fn.line('.') - 1 })[1]
assert(marked.lnum == 4 and marked.end_col == #wrong[5], vim.inspect(marked))

choose('gra', 'Repair')
wait('the marks to go', function()
  return #vim.diagnostic.get(0) == 0
end)
assert(vim.fn.getline(5) ~= wrong[5] and vim.endswith(vim.fn.getline(5), ' // é😀'), vim.fn.getline(5))

choose('gra', 'Run')
expect('save it first')
vim.cmd('silent write')
expect('A.cpp: accepted on 1 case')

local client = vim.lsp.get_clients({ name = 'blockhouse' })[1]
client:stop()
wait('the server to end', function()
  return #vim.lsp.get_clients({ _uninitialized = true }) == 0
end)
assert(#messages == 0, vim.inspect(messages))
io.stdout:write('ok\n')
