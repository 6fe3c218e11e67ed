//! Cranelift, and the memory that machine code lives in.

use super::translate::translate;
use crate::machine::function::Routine;
use crate::machine::{Machine, Primitive};
use cranelift_codegen::Context;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, FuncRef, InstBuilder, MemFlagsData, Signature, Type};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use std::mem::offset_of;

/// One function. It has a module to itself, so that it is freed with its routine.
pub struct MachineCode {
    module: Option<JITModule>,
    pub address: usize,
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: a routine's code is dropped only when nothing runs it or can call it.
            unsafe { module.free_memory() }
        }
    }
}

/// Runs the code at an address on a frame, and gives its value, or 0 if it left.
type Enter = unsafe extern "C" fn(*mut Machine, usize, usize) -> u32;

pub struct Compiler {
    backend: Backend,
    pub enter: Enter,
    _entry_code: MachineCode,
}

struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    builder: FunctionBuilderContext,
}

pub fn signature(convention: CallConv, parameters: &[Type], results: &[Type]) -> Signature {
    let list = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: list(parameters), returns: list(results), call_conv: convention }
}

/// A routine takes its frame, the fuel and three arguments. It gives its value, the fuel and the frame back, so that
/// its caller keeps nothing across the call. The machine is in the pinned register.
pub fn routine_signature() -> Signature {
    signature(CallConv::Tail, &[I64, I32, I32, I32, I32], &[I32, I32, I64])
}

impl Backend {
    fn define(
        &mut self,
        signature: Signature,
        body: impl FnOnce(&mut FunctionBuilder, FuncRef) -> Option<()>,
    ) -> Option<MachineCode> {
        let mut code = MachineCode {
            module: Some(JITModule::new(JITBuilder::with_isa(self.isa.clone(), default_libcall_names()))),
            address: 0,
        };
        let module = code.module.as_mut()?;
        let id = module.declare_anonymous_function(&signature).ok()?;
        self.context.clear();
        self.context.func.signature = signature;
        let itself = module.declare_func_in_func(id, &mut self.context.func);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        if body(&mut builder, itself).is_none() {
            self.builder = FunctionBuilderContext::new();
            return None;
        }
        builder.seal_all_blocks();
        builder.finalize(self.isa.frontend_config());
        module.define_function(id, &mut self.context).ok()?;
        module.finalize_definitions().ok()?;
        code.address = module.get_finalized_function(id) as usize;
        Some(code)
    }
}

impl Compiler {
    /// `None` on a processor or a system where no code can be made.
    pub fn new() -> Option<Self> {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
            return None;
        }
        let mut flags = settings::builder();
        let choices = [
            ("opt_level", "speed"),
            ("preserve_frame_pointers", "true"),
            ("enable_pinned_reg", "true"),
            ("enable_multi_ret_implicit_sret", "true"),
            ("enable_verifier", "false"),
            ("unwind_info", "false"),
        ];
        choices.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let entry_signature = signature(isa.default_call_conv(), &[I64, I64, I64], &[I32]);
        let mut backend = Backend { isa, context: Context::new(), builder: FunctionBuilderContext::new() };
        let code = backend.define(entry_signature, |builder, _| entry(builder))?;
        // SAFETY: `entry` has built a function of this type.
        let enter = unsafe { std::mem::transmute::<usize, Enter>(code.address) };
        Some(Self { backend, enter, _entry_code: code })
    }

    /// `None` if the routine is one that stays bytecode.
    pub fn compile(&mut self, routine: &Routine, entry: u32, primitives: &[&Primitive]) -> Option<MachineCode> {
        let convention = self.backend.isa.default_call_conv();
        self.backend.define(routine_signature(), |builder, itself| {
            translate(builder, itself, convention, routine, entry, primitives)
        })
    }
}

fn entry(builder: &mut FunctionBuilder) -> Option<()> {
    let (block, flags) = (builder.create_block(), MemFlagsData::trusted());
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);
    let &[machine, code, frame] = builder.block_params(block) else { return None };
    let callers = builder.ins().get_pinned_reg(I64);
    builder.ins().set_pinned_reg(machine);
    let fuel = builder.ins().load(I32, flags, machine, offset_of!(Machine, fuel) as i32);
    let [a, b, c] = [4, 8, 12].map(|offset| builder.ins().load(I32, flags, frame, offset));
    let signature = builder.import_signature(routine_signature());
    let call = builder.ins().call_indirect(signature, code, &[frame, fuel, a, b, c]);
    let &[value, fuel, _] = builder.inst_results(call) else { return None };
    builder.ins().store(flags, fuel, machine, offset_of!(Machine, fuel) as i32);
    builder.ins().set_pinned_reg(callers);
    builder.ins().return_(&[value]);
    Some(())
}
