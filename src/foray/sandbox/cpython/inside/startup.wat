;; A shared library whose constructor runs before CPython starts, and makes it start alike on every machine.
;; build.py fills in the two words in capitals.
(module
  ;; The heap begins after this library's data. Aligning that to 64 KiB hides the sizes of the libraries before it.
  (@dylink.0 (mem-info (memory 16384 16) (table 1 0)) (needed "libc.so" "libpython3.14.so"))
  (import "env" "memory" (memory 1))
  (import "env" "__indirect_function_table" (table 1 funcref))
  (import "env" "__memory_base" (global $data i32))
  (import "env" "__table_base" (global $functions i32))
  (import "GOT.mem" "Py_NoSiteFlag" (global $no_site (mut i32)))
  (import "env" "setenv" (func $setenv (param i32 i32 i32) (result i32)))
  (import "env" "PyImport_AppendInittab" (func $add_built_in_module (param i32 i32) (result i32)))
  (import "env" "PyRun_SimpleString" (func $run_python (param i32) (result i32)))

  ;; The strings are at offsets 0, 15, 17 and 27.
  (data (global.get $data) "PYTHONHASHSEED\00" "0\00" "zipimport\00" "FINDER\00")
  (elem (global.get $functions) $install_finder)

  (func $text (param $offset i32) (result i32) (i32.add (global.get $data) (local.get $offset)))

  (func (export "__wasm_call_ctors")
    (drop (call $setenv (call $text (i32.const 0)) (call $text (i32.const 15)) (i32.const 1)))
    (i32.store (global.get $no_site) (i32.const 1))
    (drop (call $add_built_in_module (call $text (i32.const 17)) (global.get $functions))))

  ;; CPython imports zipimport just before it first looks at a folder, and does without it if the import fails.
  (func $install_finder (result i32)
    (drop (call $run_python (call $text (i32.const 27))))
    (i32.const 0))

  ;; The linker puts the names of these exports at the start of memory, so a longer name moves CPython along.
  (func (export "PADDING")))
