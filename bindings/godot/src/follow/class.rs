//! The properties, methods and signals that both followers have. Godot's 2D and 3D nodes share no
//! base that a library can extend, so a macro declares them on each.

/// The module must also have a `Style`, `fn pose(&Follower<Style>)`, and the class `fn style(&self)`.
macro_rules! follower_class {
    (
        $(#[$($doc:tt)*])*
        $class:ident: $base:ident, $interface:ident, $notification:ident, under $parent:ident, in $unit:tt,
        named in $names:ident;
        fields { $($fields:tt)* }
        methods { $($methods:tt)* }
    ) => {
        use std::cell::RefCell;
        use std::rc::Rc;
        use std::sync::{Mutex, MutexGuard};

        use arcway::Wrap;
        use godot::prelude::*;
        use rustc_hash::FxHashMap;
        use $crate::bake::locked;
        use $crate::clock;
        use $crate::direct::direct_methods;
        use $crate::engine::Handle;
        use $crate::events::{Event, Markers};
        use $crate::fault::{Fault, finite, reported, set_finite, warnings};
        use $crate::follow::follower::Follower;
        use $crate::link::Link;
        use $crate::path::ArcwayPath;
        use $crate::profile::ArcwayProfile;

        thread_local! {
            /// The followers in the tree. Borrowing a node makes system calls, which cost more than
            /// all the rest of a move, so the methods that scripts call each frame look here first.
            static IN_TREE: RefCell<FxHashMap<InstanceId, Rc<Mutex<Follower<Style>>>>> = RefCell::default();
        }

        // A property's accessors must borrow the node. This has Godot call those that do not.
        #[allow(non_upper_case_globals)]
        impl $names {
            const current_progress: &str = "get_progress";
            const jump: &str = "set_progress";
            const current_ratio: &str = "get_progress_ratio";
            const jump_to_ratio: &str = "set_progress_ratio";
        }

        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// The distance along the curve, in the parent's own space. Setting it is a jump, which
            /// emits no signals. After an edit of the curve it changes so as to keep the place.
            #[export(range = (0.0, 10000.0, 0.01, or_less, or_greater, suffix = $unit))]
            #[var(get = current_progress, set = jump)]
            progress: PhantomVar<f64>,
            /// `progress` as a share of the length. It can be set only inside the tree.
            #[var(get = current_ratio, set = jump_to_ratio, hint = RANGE, hint_string = "0,1,0.0001,or_less,or_greater", usage_flags = [EDITOR])]
            progress_ratio: PhantomVar<f64>,
            $($fields)*
            /// Has no effect, as positions are always on the true curve. It is kept so that scenes
            /// and scripts carry over.
            #[export]
            #[var(get = get_cubic_interpolation, set = set_cubic_interpolation)]
            #[init(val = true)]
            cubic_interp: bool,
            /// Goes on from the other end, even on an open curve. Otherwise it stops at the ends.
            #[export]
            #[var(rename = loop, get = has_loop, set = set_loop)]
            #[init(val = true)]
            looping: bool,
            /// World units a second, whatever the scale of the parent. It may be negative.
            #[export_group(name = "Motion")]
            #[export]
            #[var(set)]
            speed: f64,
            /// Varies the speed along the path. While there is one, `speed` is not used.
            #[export]
            #[var(set)]
            profile: Option<Gd<ArcwayProfile>>,
            /// Turns back at each end. It overrides `loop`.
            #[export]
            #[var(set)]
            ping_pong: bool,
            /// Keeps facing along the curve when moving backwards, as a reversing train does.
            /// Otherwise it faces the way that `speed` or `profile` takes it.
            #[export]
            #[var(set)]
            face_tangent: bool,
            /// Values of `progress`, in any order, at which to emit `marker_crossed`.
            #[export]
            #[var(set)]
            markers: PackedFloat64Array,
            /// Turn it off to pause. It does not affect `advance`.
            #[export]
            #[var(set)]
            #[init(val = true)]
            playing: bool,
            /// When it moves: one of the `PROCESS_CALLBACK_` constants.
            #[export(enum = (Physics, Idle, Manual))]
            #[var(set)]
            #[init(val = clock::IDLE)]
            process_callback: i64,
            follower: Rc<Mutex<Follower<Style>>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Moves on each physics tick.
            #[constant]
            const PROCESS_CALLBACK_PHYSICS: i64 = clock::PHYSICS;
            /// Moves on each drawn frame.
            #[constant]
            const PROCESS_CALLBACK_IDLE: i64 = clock::IDLE;
            /// Moves only when `advance` is called.
            #[constant]
            const PROCESS_CALLBACK_MANUAL: i64 = clock::MANUAL;

            /// It has moved over `markers[marker]`. `direction` is 1 towards the end of the curve
            /// and -1 towards its start. If a handler sets `progress`, the step emits no more.
            #[signal]
            fn marker_crossed(marker: i64, direction: i64);

            /// It has moved to either end, where it stops, loops or turns back.
            #[signal]
            fn end_reached();

            /// Goes back to the start, or to the end if `speed` is negative, and plays from there.
            #[func]
            fn restart(&mut self) {
                let from_end = self.speed < 0.0 && self.profile.is_none();
                let progress = if from_end { self.get_length() } else { 0.0 };
                self.follower().restart(progress);
                self.set_playing(true);
                self.update();
            }

            /// The true length of the curve, in the units of `progress`. It is zero without one.
            #[func]
            fn get_length(&mut self) -> f64 {
                self.catch_up();
                self.follower().path().map_or(0.0, |path| path.length())
            }

            /// The speed of its latest step in the world, negative towards the start of the curve.
            #[func]
            fn get_current_speed(&self) -> f64 {
                self.follower().velocity
            }

            /// The curve as it is now, in the parent's space, for queries. It shares this node's
            /// bake, and is `null` if there is nothing to follow.
            #[func]
            fn get_baked_path(&mut self) -> Option<Gd<ArcwayPath>> {
                self.catch_up();
                let path = self.follower().path()?.clone();
                ArcwayPath::holding(path)
            }

            #[func]
            fn set_h_offset(&mut self, h_offset: f64) {
                set_finite(&mut self.h_offset, "h_offset", h_offset);
                self.update();
            }

            #[func]
            fn set_v_offset(&mut self, v_offset: f64) {
                set_finite(&mut self.v_offset, "v_offset", v_offset);
                self.update();
            }

            #[func]
            fn get_cubic_interpolation(&self) -> bool {
                self.cubic_interp
            }

            #[func]
            fn set_cubic_interpolation(&mut self, enabled: bool) {
                self.cubic_interp = enabled;
            }

            #[func]
            fn has_loop(&self) -> bool {
                self.looping
            }

            #[func]
            fn set_loop(&mut self, enabled: bool) {
                self.looping = enabled;
                self.choose_wrap();
            }

            #[func]
            fn set_ping_pong(&mut self, enabled: bool) {
                self.ping_pong = enabled;
                self.choose_wrap();
            }

            #[func]
            fn set_speed(&mut self, speed: f64) {
                set_finite(&mut self.speed, "speed", speed);
                self.follower().speed = self.speed;
                self.set_clock();
            }

            #[func]
            fn set_profile(&mut self, profile: Option<Gd<ArcwayProfile>>) {
                self.follower().profile = profile.clone();
                self.profile = profile;
                self.set_clock();
                self.base_mut().update_configuration_warnings();
            }

            #[func]
            fn set_face_tangent(&mut self, enabled: bool) {
                self.face_tangent = enabled;
                self.update();
            }

            #[func]
            fn set_markers(&mut self, markers: PackedFloat64Array) {
                if let Some(sorted) = reported(Markers::new(markers.as_slice())) {
                    self.follower().set_markers(sorted);
                    self.markers = markers;
                }
            }

            #[func]
            fn set_playing(&mut self, playing: bool) {
                self.playing = playing;
                self.set_clock();
            }

            #[func]
            fn set_process_callback(&mut self, callback: i64) {
                clock::choose(&mut self.process_callback, callback);
                self.set_clock();
            }

            #[func]
            fn _arcway_curve_changed(&mut self) {
                if self.follower().link.as_mut().is_some_and(Link::invalidate) {
                    self.base_mut().call_deferred("_arcway_catch_up", &[]);
                }
            }

            #[func(rename = _arcway_catch_up)]
            fn catch_up(&mut self) {
                if self.refresh() {
                    self.place();
                }
            }

            // The node is not borrowed meanwhile, so a handler may do anything to it.
            #[func(gd_self, rename = _arcway_emit_events)]
            fn emit_events(mut this: Gd<Self>) {
                let follower = this.bind().follower.clone();
                let jumps = locked(&follower).jumps;
                let events = std::mem::take(&mut locked(&follower).events);
                for event in events {
                    match event {
                        // A handler that puts it elsewhere undoes the rest of the step.
                        _ if !this.is_instance_valid() || locked(&follower).jumps != jumps => return,
                        Event::Marker { index, direction } => {
                            this.emit_signal("marker_crossed", vslice![index, direction])
                        }
                        Event::End => this.emit_signal("end_reached", &[]),
                    };
                }
            }

            $($methods)*
        }

        direct_methods! {
            $class, NORMAL;

            /// Moves on by `delta` seconds, and emits a signal for each marker and end passed.
            fn advance(this, delta: f64) {
                let Some(delta) = reported(finite("delta", delta)) else { return };
                let passed = moved(this, |follower| Some(follower.advance(delta)))
                    .unwrap_or_else(|| whole(this).bind_mut().step(delta));
                if passed && this.id().lookup_validity() {
                    $class::emit_events(whole(this));
                }
            }

            fn get_progress(this) -> f64 {
                directly(this, |follower| Some(follower.measures().0))
                    .unwrap_or_else(|| whole(this).bind().current_progress())
            }

            fn set_progress(this, progress: f64) {
                let jump = |follower: &mut Follower<Style>| progress.is_finite().then(|| follower.jump(progress));
                moved(this, jump).unwrap_or_else(|| whole(this).bind_mut().jump(progress));
            }

            fn get_progress_ratio(this) -> f64 {
                directly(this, |follower| Some(follower.ratio()))
                    .unwrap_or_else(|| whole(this).bind().current_ratio())
            }

            fn set_progress_ratio(this, ratio: f64) {
                let jump = |follower: &mut Follower<Style>| {
                    let progress = ratio * follower.path()?.length();
                    progress.is_finite().then(|| follower.jump(progress))
                };
                moved(this, jump).unwrap_or_else(|| whole(this).bind_mut().jump_to_ratio(ratio));
            }
        }

        impl clock::Ticking for $class {
            fn tick(this: Handle<$base>, callback: i64) -> bool {
                let delta = clock::delta(this, callback);
                let passed = moved(this, |follower| Some(follower.advance(delta)));
                if passed == Some(true) && this.id().lookup_validity() {
                    whole(this).call_deferred("_arcway_emit_events", &[]);
                }
                passed.is_some()
            }
        }

        /// Acts without borrowing the node, if it is in this thread's tree.
        fn directly<T>(this: Handle<$base>, act: impl FnOnce(&mut Follower<Style>) -> Option<T>) -> Option<T> {
            IN_TREE.with_borrow(|all| act(&mut locked(all.get(&this.id())?)))
        }

        /// Acts directly and places the node. Gives nothing if that needs a borrow, or if `act` does.
        fn moved<T>(this: Handle<$base>, act: impl FnOnce(&mut Follower<Style>) -> Option<T>) -> Option<T> {
            let (result, pose) = directly(this, |follower| {
                let result = follower.is_current().then(|| act(follower))??;
                Some((result, pose(follower)?))
            })?;
            pose.apply(this);
            Some(result)
        }

        fn whole(this: Handle<$base>) -> Gd<$class> {
            Gd::from_instance_id(this.id())
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE => {
                        self.follower().link = Link::new::<$parent>(&self.to_gd().upcast());
                        let (id, follower) = (self.base().instance_id(), self.follower.clone());
                        IN_TREE.with_borrow_mut(|all| all.insert(id, follower));
                        self.choose_wrap();
                        self.update();
                    }
                    $notification::EXIT_TREE => {
                        IN_TREE.with_borrow_mut(|all| all.remove(&self.base().instance_id()));
                        self.follower().release();
                    }
                    $notification::INTERNAL_PROCESS | $notification::INTERNAL_PHYSICS_PROCESS => {
                        let delta = clock::delta(Handle::of_base(&self.base), self.process_callback);
                        if self.step(delta) {
                            self.base_mut().call_deferred("_arcway_emit_events", &[]);
                        }
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let problem = Link::followed::<$parent>(self.follower().link.as_ref()).err();
                warnings([problem, self.profile_problem()])
            }
        }

        impl $class {
            fn follower(&self) -> MutexGuard<'_, Follower<Style>> {
                locked(&self.follower)
            }

            fn current_ratio(&self) -> f64 {
                self.follower().ratio()
            }

            fn jump_to_ratio(&mut self, ratio: f64) {
                self.refresh();
                let length = self.follower().path().map(|path| path.length());
                match length {
                    Some(length) => self.jump(ratio * length),
                    None => godot_error!(
                        "Arcway: progress_ratio can be set only inside the tree, under a {} whose curve has some length",
                        $parent::class_id()
                    ),
                }
            }

            fn current_progress(&self) -> f64 {
                self.follower().measures().0
            }

            fn jump(&mut self, progress: f64) {
                if reported(finite("progress", progress)).is_some() {
                    self.refresh();
                    self.follower().jump(progress);
                    self.place();
                }
            }

            /// Returns whether the curve had changed.
            fn refresh(&mut self) -> bool {
                let changed = self.follower().refresh();
                if changed {
                    self.base_mut().update_configuration_warnings();
                }
                changed
            }

            fn update(&mut self) {
                self.refresh();
                self.place();
            }

            /// Returns whether there are signals to emit.
            fn step(&mut self, delta: f64) -> bool {
                self.refresh();
                let passed = self.follower().advance(delta);
                self.place();
                passed
            }

            fn place(&mut self) {
                let mut follower = self.follower();
                follower.style = self.style();
                let pose = pose(&follower);
                drop(follower);
                if let Some(pose) = pose {
                    let this = Handle::of_base(&self.base);
                    // The move may notify this node, which must then be free to borrow.
                    let _lent = self.base_mut();
                    pose.apply(this);
                }
            }

            fn choose_wrap(&mut self) {
                self.follower().set_wrap(match (self.ping_pong, self.looping) {
                    (true, _) => Wrap::PingPong,
                    (false, true) => Wrap::Loop,
                    (false, false) => Wrap::Clamp,
                });
            }

            fn set_clock(&mut self) {
                let moving = self.playing && (self.speed != 0.0 || self.profile.is_some());
                if !moving {
                    self.follower().velocity = 0.0;
                }
                let callback = self.process_callback;
                clock::run(&mut self.base_mut(), callback, moving);
            }

            fn profile_problem(&self) -> Option<Fault> {
                let follower = self.follower();
                let (link, profile) = (follower.link.as_ref()?, self.profile.as_ref()?);
                let fault = profile.bind().plan(&*link.scaled(link.scale()).ok()?).err()?;
                Some(Fault(format!("The profile cannot be followed: {}.", fault.0)))
            }
        }
    };
}

pub(super) use follower_class;
