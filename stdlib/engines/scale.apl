// How a search state by state may use cores, other computers and the disk. The engine finds it as the option `scale`.
strict;

export sort Scale = {
  // The workers of a new team; or the team of the cluster, with whether it is in the middle of a search.
  workers: Int, cluster: Option[Handle], is_busy: Array[Bool],
  // From how many states on a search is spread.
  spreads_from: Option[Int],
  // Where searches are saved, and what is to be called when the command is over.
  folder: Option[String], endings: Array[() -> Any],
  // Whether the user has asked for any of this, and so is to be told of work that cannot have it.
  is_asked: Bool,
};

/// The `Scale` of some options. Without one, a search takes every core once it is large.
export scale_of := proc(options: Map[Symbol, Any]): Scale (
  if map::get(options, 'scale) is some(?given) then return given;
  let workers := map::get_or(options, 'workers, native::parallel::cores());
  Scale{
    workers, cluster: none, is_busy: array::new(1, false), folder: none, endings: array::from_list([]),
    spreads_from: if workers == 1 then none else some(if map::has(options, 'workers) then 2^15 else 2^20),
    is_asked: workers > 1 & map::has(options, 'workers),
  }
);

told := table::new();

/// Tells a user who has asked for more that some work is done by one worker, and is not saved.
export say_alone := proc(options: Map[Symbol, Any], work: String)(
  if scale_of(options)#is_asked & table::insert(told, work, ()) then io::put_error(
    "note: \(work) runs on one worker\(if scale_of(options)#folder == none then "" else ", and is not saved")\n"
  )
);
