crash-happened = an unexpected error, which is a fault in railsim: { $error }
crash-log = The details are in { $file }. Please add that file to your report.
crash-replay = A replay of the run up to the error is in { $file }
crash-no-replay = No replay could be written: { $reason }
crash-work-kept = Your unsaved work is kept, and the editor offers it at its next start.
