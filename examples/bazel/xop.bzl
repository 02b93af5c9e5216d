"""Compiles an xop op with the `xop` on the PATH."""

def _xop_module(ctx):
    module = ctx.actions.declare_file(ctx.label.name + ".mlir")
    manifest = ctx.actions.declare_file(ctx.label.name + ".json")
    arguments = ctx.actions.args()
    arguments.add("compile", ctx.file.src)
    arguments.add("--op", ctx.attr.op or ctx.label.name)
    arguments.add("--target", ctx.attr.target)
    arguments.add_all([name + "=" + value for name, value in ctx.attr.sizes.items()], before_each = "-D")
    arguments.add("-o", module)
    arguments.add("--manifest")
    ctx.actions.run(
        executable = "xop",
        arguments = [arguments],
        inputs = [ctx.file.src] + ctx.files.deps,
        outputs = [module, manifest],
        mnemonic = "XopCompile",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([module, manifest]))

xop_module = rule(
    implementation = _xop_module,
    attrs = {
        "src": attr.label(allow_single_file = [".xop"], mandatory = True),
        "op": attr.string(doc = "The op to compile; by default the rule's name."),
        "deps": attr.label_list(allow_files = [".xop", ".npy"], doc = "What src imports and loads."),
        "sizes": attr.string_dict(doc = "Sizes to bind and consts to override."),
        "target": attr.string(default = "cpu", values = ["cpu", "gpu", "tpu", "iree"]),
    },
)
